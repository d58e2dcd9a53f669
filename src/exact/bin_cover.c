/* Lists the sets of one, two, three, ... items that fill a bin, and looks among them for an exact
 * cover by Algorithm X (Knuth 2000). */
#include "exact/bins.h"

#include "base/sort.h"

enum { MOST_MEMBERS = 12, MEMBERS_PER_ITEM = 64, MOST_COVERED = 10000 };
/* Fills are no accident where sets that miss by up to NEAR times the slack are this few. */
enum { NEAR = 1000, FEW_NEAR_MISSES = 40 };

typedef struct {
    int32_t first, count; /* in `members` */
    int32_t clashes;      /* its items that have a bin */
    int64_t waste;
} fill;

/* An item's part in a fill. */
typedef struct {
    int32_t item, fill;
    int32_t next; /* of the same item, or -1 */
} member;

typedef struct {
    wf_bins *job;
    int32_t bin, count; /* the next bin, and the items without one */
    int64_t slack;
    int32_t *items;
    int64_t *sizes, *sums; /* of `items`, and of all before each */

    fill *fills;
    member *members;
    int32_t fill_count, member_count, member_room;
    int32_t *heads, *choices; /* of each item: its first member, and its fills without a clash */
    int32_t chosen[MOST_MEMBERS], wanted;
    int64_t near_misses;
} cover;

static void list_items_left(cover *self) {
    const wf_items *items = self->job->items;
    self->count = self->fill_count = self->member_count = 0;
    for (int32_t item = 0; item < items->count; item++) {
        if (self->job->bin_of[item] >= 0)
            continue;
        self->heads[item] = -1;
        self->choices[item] = 0;
        self->items[self->count] = item;
        self->sizes[self->count] = items->sizes[item];
        self->sums[self->count + 1] = self->sums[self->count] + items->sizes[item];
        self->count++;
    }
}

static bool add_fill(cover *self, int64_t waste) {
    if (self->member_count + self->wanted > self->member_room)
        return false;
    self->fills[self->fill_count] = (fill){self->member_count, self->wanted, 0, waste};
    for (int32_t i = 0; i < self->wanted; i++) {
        int32_t item = self->items[self->chosen[i]];
        self->members[self->member_count] = (member){item, self->fill_count, self->heads[item]};
        self->heads[item] = self->member_count++;
        self->choices[item]++;
    }
    self->fill_count++;
    return true;
}

/* Chooses the last two items, from both ends of the sizes. */
static bool list_pairs(cover *self, int32_t from, int64_t room) {
    int32_t small = self->count - 1;
    int32_t large = from;
    while (large < small) {
        int64_t waste = room - self->sizes[large] - self->sizes[small];
        self->near_misses += waste > self->slack && waste / NEAR <= self->slack;
        for (int32_t other = large; (uint64_t)waste <= (uint64_t)self->slack && other < small;) {
            self->chosen[0] = other;
            self->chosen[1] = small;
            if (!add_fill(self, waste))
                return false;
            waste = room - self->sizes[++other] - self->sizes[small];
        }
        bool over = self->sizes[large] + self->sizes[small] > room;
        large += over;
        small -= !over;
    }
    self->job->steps.taken += 1 + (self->count - from) / 3;
    return !wf_steps_over(&self->job->steps);
}

/* Chooses `more` items from `from` on. False where the fills or the steps are too many. */
static bool list_fills(cover *self, int32_t from, int32_t more, int64_t room) {
    if (more == 2)
        return list_pairs(self, from, room);
    int32_t at = from;
    for (; at + more <= self->count && self->sums[at + more] - self->sums[at] >= room - self->slack;
         at++) {
        int64_t rest = room - self->sizes[at];
        if (rest < self->sums[self->count] - self->sums[self->count - more + 1])
            continue;
        self->chosen[more - 1] = at;
        if (!(more == 1 ? add_fill(self, rest) : list_fills(self, at + 1, more - 1, rest)))
            return false;
    }
    self->job->steps.taken += 1 + (at - from) / 4;
    return true;
}

/* Gives a fill the next bin (`change` is 1), or takes that back (-1). */
static void use(cover *self, const fill *used, int32_t change) {
    for (int32_t i = used->first; i < used->first + used->count; i++) {
        int32_t item = self->members[i].item;
        self->job->bin_of[item] = change > 0 ? self->bin : -1;
        for (int32_t at = self->heads[item]; at >= 0; at = self->members[at].next) {
            fill *other = self->fills + self->members[at].fill;
            other->clashes += change;
            for (int32_t j = 0; other->clashes == (change > 0) && j < other->count; j++)
                self->choices[self->members[other->first + j].item] -= change;
            self->job->steps.taken++;
        }
    }
    self->bin += change;
    self->slack -= change * used->waste;
}

/* The item without a bin that has the fewest fills left, but at least `least`; -1 for none. */
static int32_t hardest_item(cover *self, int32_t least) {
    int32_t hardest = -1;
    int32_t fewest = INT32_MAX;
    int32_t at = 0;
    for (; at < self->count && fewest > least; at++) {
        int32_t item = self->items[at];
        if (self->job->bin_of[item] < 0 && self->choices[item] >= least &&
            self->choices[item] < fewest) {
            hardest = item;
            fewest = self->choices[item];
        }
    }
    self->job->steps.taken += 1 + at / 8;
    return hardest;
}

static bool find_cover(cover *self) {
    int32_t hardest = hardest_item(self, 0);
    if (hardest < 0)
        return true;
    for (int32_t at = self->heads[hardest]; at >= 0; at = self->members[at].next) {
        const fill *next = self->fills + self->members[at].fill;
        if (next->clashes || next->waste > self->slack || wf_steps_over(&self->job->steps))
            continue;
        use(self, next, 1);
        if (find_cover(self))
            return true;
        use(self, next, -1);
    }
    return false;
}

/* Covers what it can without turning back, by the fills whose items have few others. */
static void cover_greedily(cover *self) {
    for (int32_t item = 0; self->bin < self->job->bins && (item = hardest_item(self, 1)) >= 0;) {
        const fill *best = NULL;
        double most = 0;
        for (int32_t at = self->heads[item]; at >= 0; at = self->members[at].next) {
            const fill *next = self->fills + self->members[at].fill;
            double urgency = !next->clashes;
            for (int32_t i = 0; i < next->count && urgency > 0; i++)
                urgency /= self->choices[self->members[next->first + i].item];
            if (urgency > most) {
                most = urgency;
                best = next;
            }
        }
        use(self, best, 1);
    }
}

/* Fills that are no accident belong to the packing, and larger ones are then sought among fewer. */
static void use_all_fills(cover *self) {
    for (int32_t i = 0; i < self->fill_count; i++)
        if (!self->fills[i].clashes && self->fills[i].waste <= self->slack)
            use(self, self->fills + i, 1);
    list_items_left(self);
}

wf_packing wf_pack_by_cover(wf_bins *job) {
    int32_t count = job->items->count;
    int32_t room = MEMBERS_PER_ITEM * WF_MIN(count, MOST_COVERED);
    cover self = {.job = job,
                  .slack = job->slack,
                  .items = WF_NEW(job->arena, int32_t, count),
                  .sizes = WF_NEW(job->arena, int64_t, count),
                  .sums = WF_ZEROED(job->arena, int64_t, count + 1),
                  .fills = WF_NEW(job->arena, fill, room),
                  .members = WF_NEW(job->arena, member, room),
                  .member_room = room,
                  .heads = WF_NEW(job->arena, int32_t, count),
                  .choices = WF_NEW(job->arena, int32_t, count)};
    if (job->arena->failed)
        return WF_PACKING_UNKNOWN;
    memset(job->bin_of, -1, (size_t)count * sizeof *job->bin_of);
    list_items_left(&self);
    for (self.wanted = 1; self.wanted <= MOST_MEMBERS; self.wanted++) {
        if (!list_fills(&self, 0, self.wanted, job->items->capacity))
            break;
        if (self.near_misses <= FEW_NEAR_MISSES)
            use_all_fills(&self);
        if (self.bin == job->bins - 1) {
            for (int32_t at = 0; at < self.count; at++)
                job->bin_of[self.items[at]] = self.bin;
            return WF_PACKED;
        }
        if (self.count <= MOST_COVERED && find_cover(&self))
            return WF_PACKED;
    }
    if (self.count <= MOST_COVERED)
        cover_greedily(&self);
    return WF_PACKING_UNKNOWN;
}
