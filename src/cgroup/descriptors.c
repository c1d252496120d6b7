#include "cgroup/descriptors.h"

#include <sys/resource.h>

#include "base/file.h"

#define REGAINED_PER_SAMPLE 64

static size_t less(size_t amount, size_t taken)
{
    return amount > taken ? amount - taken : 0;
}

bool descriptors_review(struct descriptors *descriptors)
{
    size_t allowed = DESCRIPTORS_MAX;
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < allowed + DESCRIPTORS_SPARE)
        allowed = less((size_t)limit.rlim_cur, DESCRIPTORS_SPARE);
    if (descriptors->shortages != file_shortages())
        descriptors->withheld = less(allowed, descriptors->kept / 2);
    else
        descriptors->withheld = less(descriptors->withheld, REGAINED_PER_SAMPLE);
    descriptors->shortages = file_shortages();
    descriptors->budget = less(allowed, descriptors->withheld);
    return descriptors->kept > descriptors->budget;
}

bool descriptors_take(struct descriptors *descriptors)
{
    if (descriptors->kept >= descriptors->budget)
        return false;
    descriptors->kept++;
    return true;
}

void descriptors_give_back(struct descriptors *descriptors)
{
    descriptors->kept--;
}
