/* The parts of the subagent that need no master: the timer's rule, the outbox and the diagnosis. */
#include "../lib/support.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "agent/cache.h"
#include "agent/outbox.h"
#include "agent/probe.h"

static void ticks_are_steady_and_never_made_up_for(void **state)
{
    static const struct {
        int64_t due, started, ended, next;
    } cases[] = {
        {1000, 1000, 1010, 1100}, /* on time */
        {1000, 1030, 1040, 1100}, /* a little late: no drift */
        {1000, 1090, 1095, 1190}, /* very late: no sliver of an interval */
        {1000, 9000, 9010, 9100}, /* stopped and continued */
        {1000, 1000, 1250, 1300}, /* a slow sample: no second one on its heels */
    };

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_int_equal(cache_next_due(cases[i].due, cases[i].started, cases[i].ended, 100),
                         cases[i].next);
}

static void the_outbox_keeps_order_and_counts_what_it_drops(void **state)
{
    struct outbox *outbox = outbox_new();
    uint32_t put = 0, taken = 0, dropped = 0;
    struct event event;

    (void)state;
    random_seed(1);
    for (int step = 0; step < 20000; step++) {
        if (random_below(10) < (step < 10000 ? 7U : 3U)) {
            outbox_put(outbox, &(struct event){.index.first = put});
            *(put - taken < OUTBOX_CAPACITY ? &put : &dropped) += 1;
        } else if (outbox_take(outbox, &event)) {
            assert_int_equal(event.index.first, taken++);
        }
        assert_int_equal(outbox_empty(outbox), put == taken);
    }
    assert_true(dropped > 0);
    assert_int_equal(outbox_dropped(outbox), dropped);
    outbox_free(outbox);
}

static void assert_diagnosis(const char *address, enum socket_state state, const char *words)
{
    char reason[PROBE_TEXT_SIZE];

    assert_int_equal(probe_socket(address, reason), state);
    assert_non_null(strstr(reason, words));
}

static void each_state_of_a_socket_is_named(void **state)
{
    struct scratch *scratch = *state;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);

    text_format(address.sun_path, sizeof address.sun_path, "%s/master", scratch->root.path);
    assert_diagnosis(address.sun_path, SOCKET_MISSING, "no such socket");
    assert_int_equal(bind(fd, (struct sockaddr *)&address, sizeof address), 0);
    assert_diagnosis(address.sun_path, SOCKET_REFUSED, "connection refused");
    assert_int_equal(listen(fd, 0), 0);
    assert_diagnosis(fmt("unix:%s", address.sun_path), SOCKET_OPEN, "");
    assert_diagnosis(address.sun_path, SOCKET_SILENT, "no answer");
    close(fd);

    scratch_write(scratch, "/file", "text");
    assert_diagnosis(fmt("%s/file", scratch->root.path), SOCKET_UNUSABLE, "non-socket");
    assert_diagnosis(fmt("%s/%0200d", scratch->root.path, 0), SOCKET_UNUSABLE, "too long");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_steady_and_never_made_up_for),
        cmocka_unit_test(the_outbox_keeps_order_and_counts_what_it_drops),
        scratch_test(each_state_of_a_socket_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
