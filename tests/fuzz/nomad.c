/* The replies of Nomad's API. Where the network cuts a reply into pieces must not matter. */
#include "fuzz.h"

#include "runtime/nomad_json.h"

static void check_reservation(const struct reservation *one, const struct reservation *other)
{
    REQUIRE(is_amount(one->mhz) && same_amount(one->mhz, other->mhz));
    REQUIRE(is_amount(one->memory_mib) && same_amount(one->memory_mib, other->memory_mib));
    REQUIRE(is_amount(one->disk_mib) && same_amount(one->disk_mib, other->disk_mib));
}

static void check_alloc(const struct nomad_alloc *alloc, const struct nomad_alloc *other)
{
    REQUIRE(nomad_starts_with_id(alloc->id) && *alloc->name && *alloc->job);
    REQUIRE(other && strcmp(alloc->name, other->name) == 0);
    REQUIRE(alloc->task_count == other->task_count && alloc->task_count <= NOMAD_MAX_TASKS);
    check_reservation(&alloc->reserved, &other->reserved);
    for (size_t i = 0; i < alloc->task_count; i++) {
        const struct nomad_task *task = &alloc->tasks[i];

        REQUIRE(is_amount(task->mhz) && is_amount(task->memory_mib));
        REQUIRE(!(task->mhz > alloc->reserved.mhz));
        REQUIRE(!(task->memory_mib > alloc->reserved.memory_mib));
    }
}

static void check_totals(const struct scheduler_totals *totals)
{
    REQUIRE(is_amount(totals->total_mhz) && is_amount(totals->usable_mhz));
    REQUIRE(is_amount(totals->usable_memory_mib) && is_amount(totals->usable_disk_mib));
    REQUIRE(!(totals->usable_mhz > totals->total_mhz));
    REQUIRE(!(totals->usable_memory_mib > totals->total_memory_mib));
    REQUIRE(!(totals->usable_disk_mib > totals->total_disk_mib));
}

static void check_answer(const struct nomad_reader *whole, const struct nomad_reader *pieces)
{
    const struct nomad_alloc *alloc;

    REQUIRE(whole->document != NOMAD_SELF || nomad_starts_with_id(whole->node_id));
    REQUIRE(strcmp(whole->node_id, pieces->node_id) == 0);
    check_totals(&whole->totals);
    if (!whole->report)
        return;
    check_reservation(&whole->report->total, &pieces->report->total);
    SLIST_FOREACH(alloc, &whole->report->allocs, link)
    check_alloc(alloc, nomad_report_find(pieces->report, alloc->id));
}

static void check_document(enum nomad_document document, const char *bytes, size_t size)
{
    struct nomad_reader whole, pieces;
    const char *problem = nomad_read(&whole, document, bytes, size);
    size_t step = size % 7 + 1;

    nomad_reader_begin(&pieces, document);
    for (size_t at = 0; at < size; at += step)
        nomad_sieve_feed(&pieces.sieve, bytes + at, size - at < step ? size - at : step);
    REQUIRE(nomad_reader_end(&pieces) == problem);
    if (problem)
        REQUIRE(!whole.report);
    else
        check_answer(&whole, &pieces);
    nomad_report_free(whole.report);
    nomad_report_free(pieces.report);

    /* A reply that lacks its end must not pass for one with fewer allocations. */
    if (!problem && strchr("]}", bytes[size - 1]))
        REQUIRE(nomad_read(&whole, document, bytes, size / 2));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (enum nomad_document document = 0; document < NOMAD_DOCUMENTS; document++)
        check_document(document, (const char *)data, size);
    return 0;
}
