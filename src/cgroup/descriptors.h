/*
 * The budget of descriptors that stay open between samples. Reading a kept one costs a third of
 * opening the file again, but each pins about 4.4 KB of kernel memory.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define DESCRIPTORS_MAX 20480 /* two for each of the default 10,000 allocations */
#define DESCRIPTORS_SPARE 256 /* of RLIMIT_NOFILE, left for everything else */

struct descriptors {
    size_t kept;
    size_t budget;
    size_t withheld; /* from the budget, since descriptors ran out */
    unsigned long shortages;
};

/* Once a sample. True if every kept descriptor must be closed to get within the new budget. */
bool descriptors_review(struct descriptors *descriptors);

/* True if one more may be kept, and then it is counted. */
bool descriptors_take(struct descriptors *descriptors);
void descriptors_give_back(struct descriptors *descriptors);
