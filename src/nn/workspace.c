#include "nn/workspace.h"

#include "base/grow.h"

static void *fail(wf_workspace *workspace) {
    workspace->host.failed = true;
    return NULL;
}

void *wf_take(wf_workspace *workspace, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes) ||
        !WF_RESERVE(workspace->blocks, workspace->room, workspace->taken + 1))
        return fail(workspace);
    if (workspace->taken == workspace->count)
        workspace->blocks[workspace->count++] = (wf_device_block){0};
    wf_device_block *block = &workspace->blocks[workspace->taken++];
    if (block->bytes < bytes) {
        workspace->backend->release(block->memory);
        block->memory = workspace->backend->allocate(bytes);
        block->bytes = block->memory ? bytes : 0;
    }
    return block->memory ? block->memory : fail(workspace);
}

void *wf_take_zeroed(wf_workspace *workspace, size_t count, size_t size) {
    void *memory = wf_take(workspace, count, size);
    if (memory)
        workspace->backend->clear(memory, count * size);
    return memory;
}

void *wf_take_copy(wf_workspace *workspace, const void *items, size_t count, size_t size) {
    void *memory = items ? wf_take(workspace, count, size) : fail(workspace);
    if (memory)
        workspace->backend->copy(memory, items, count * size);
    return memory;
}

void wf_workspace_reset(wf_workspace *workspace) {
    workspace->taken = 0;
    wf_arena_free(&workspace->host);
}

void wf_workspace_free(wf_workspace *workspace) {
    for (size_t i = 0; i < workspace->count; i++)
        workspace->backend->release(workspace->blocks[i].memory);
    free(workspace->blocks);
    wf_arena_free(&workspace->host);
    *workspace = (wf_workspace){.backend = workspace->backend};
}
