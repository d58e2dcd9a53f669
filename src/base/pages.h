/* Large blocks in huge pages, which take far fewer faults to fill and misses to read. */
#ifndef WF_BASE_PAGES_H
#define WF_BASE_PAGES_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { WF_CACHE_LINE = 64, WF_HUGE_PAGE = 2 << 20 };

/* For the whole huge pages within a block that will all be used. It is only advice. */
static inline void wf_ask_for_huge_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)block % WF_HUGE_PAGE;
    if (bytes >= skipped + WF_HUGE_PAGE)
        madvise((char *)block + skipped, (bytes - skipped) / WF_HUGE_PAGE * WF_HUGE_PAGE,
                MADV_HUGEPAGE);
#endif
}

/* Aligned to a cache line at least, and for free(); NULL without memory. */
static inline void *wf_allocate_pages(size_t bytes) {
    void *block = NULL;
    if (posix_memalign(&block, bytes >= WF_HUGE_PAGE ? WF_HUGE_PAGE : WF_CACHE_LINE, bytes) != 0)
        return NULL;
    wf_ask_for_huge_pages(block, bytes);
    return block;
}

#endif
