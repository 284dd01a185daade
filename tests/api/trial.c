#include "api/trial.h"

#include "api/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum phase { STARTING, AS_IT_STANDS, WITH_FAULT, WITHOUT_MEMORY, REPEATED } phase;

static struct {
    const char *function;
    phase phase;
    int64_t turn; /* Which fault or allocation, from 1. */
    int64_t fault_count;
    int64_t allocation_count;
    uint64_t result; /* Of the call as it stands. */
    bool takes_error;
    bool withholds_error;
    bool starved; /* The last attempt ran out of memory. */
} trial;

static struct attempt {
    bool armed;
    int64_t offers;
    verdict expected;
    char fault[100];
    rig_state before;
    ashlar_error *error;
    bool makes_progress;
    void (*start_again)(void);
    void **taken;
    taking taken_when;
    size_t block_count, output_count, object_count;
    void *blocks[32];
    struct output {
        const uint8_t *bytes;
        size_t size;
        uint64_t value;
        bool on_success;
    } outputs[8];
    struct object {
        void **slot;
        disposal *dispose;
    } objects[2];
} attempt;

static const char *seen[512];
static size_t seen_count;
static int complaints;

#define APPEND(array, count) (assert_true((count) < COUNT_OF(array)), &(array)[(count)++])

void trial_note(const char *function) {
    *APPEND(seen, seen_count) = function;
}

bool trial_has_seen(const char *function) {
    for (size_t i = 0; i < seen_count; i++) {
        if (strcmp(seen[i], function) == 0) return true;
    }
    return false;
}

int trial_conclude(void **state) {
    (void)state;
    const int count = complaints;
    complaints = 0;
    return count;
}

bool offer(verdict expected, const char *format, ...) {
    if (!attempt.armed || ++attempt.offers != trial.turn || trial.phase != WITH_FAULT) return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(attempt.fault, sizeof attempt.fault, format, arguments);
    va_end(arguments);
    attempt.expected = expected;
    return true;
}

void *scratch(const void *bytes, size_t size) {
    void *block = malloc(size);
    if (!block) abort();
    *APPEND(attempt.blocks, attempt.block_count) = block;
    return bytes ? memcpy(block, bytes, size) : memset(block, 0x5A, size);
}

void expect_on_failure(const void *output, size_t size, uint64_t value) {
    *APPEND(attempt.outputs, attempt.output_count) = (struct output){output, size, value, false};
}

void expect_zeros_on_success(const void *output, size_t size) {
    *APPEND(attempt.outputs, attempt.output_count) = (struct output){output, size, 0, true};
}

void expect_object(void **slot, disposal *dispose) {
    expect_on_failure(slot, sizeof *slot, 0);
    *APPEND(attempt.objects, attempt.object_count) = (struct object){slot, dispose};
}

void expect_taken(void **slot, taking when) {
    attempt.taken = slot;
    attempt.taken_when = when;
}

void expect_progress(void) {
    attempt.makes_progress = true;
}

void expect_spoiling(void (*start_again)(void)) {
    attempt.start_again = start_again;
}

ashlar_error *error(void) {
    trial.takes_error = true;
    attempt.error = trial.withholds_error ? NULL : scratch(NULL, sizeof(ashlar_error));
    return attempt.error;
}

static void forget_attempt(void) {
    for (size_t i = 0; i < attempt.block_count; i++) free(attempt.blocks[i]);
    attempt = (struct attempt){.expected = ACCEPTED};
}

static void require(bool condition, const char *complaint) {
    if (condition) return;
    complaints++;
    const char *how = trial.phase == AS_IT_STANDS ? "as it stands"
                      : trial.phase == WITH_FAULT ? attempt.fault
                      : trial.phase == REPEATED   ? "repeated after a refused allocation"
                                                  : "a refused allocation";
    print_error("%s, %s (turn %d): %s\n", trial.function, how, (int)trial.turn, complaint);
}

void trial_begin(const char *function) {
    trial_note(function);
    memset(&trial, 0, sizeof trial);
    trial.function = function;
}

static bool enter(phase next, int64_t turn) {
    trial.phase = next;
    trial.turn = turn;
    return true;
}

bool trial_next(void) {
    if (trial.phase == STARTING) return enter(AS_IT_STANDS, 0);
    if (trial.phase == WITHOUT_MEMORY && trial.starved) return enter(REPEATED, trial.turn);
    if (trial.phase <= WITH_FAULT) {
        if (trial.turn < trial.fault_count) return enter(WITH_FAULT, trial.turn + 1);
        /* No refusal has left a trace, so the call still gives what it gave. */
        return enter(WITHOUT_MEMORY, 0);
    }
    if (trial.turn < trial.allocation_count) return enter(WITHOUT_MEMORY, trial.turn + 1);
    require(rig_clear(), "it leaks");
    if (!trial.takes_error || trial.withholds_error) return false;
    trial.withholds_error = true;
    return enter(AS_IT_STANDS, 0);
}

void trial_arm(int unused, ...) {
    (void)unused;
    forget_attempt();
    attempt.armed = true;
    attempt.before = rig_observe();
    if (rig_is_used() && offer(SURVIVED, "an open edit")) rig_open_edit();
    rig_counter.requests = 0;
    rig_counter.refuse = trial.phase == WITHOUT_MEMORY ? trial.turn : 0;
}

static void judge_status(ashlar_status status) {
    char complaint[100];
    snprintf(complaint, sizeof complaint, "the status is \"%s\"", ashlar_status_describe(status));
    if (trial.phase == WITHOUT_MEMORY && trial.turn > 0) {
        require(status == ASHLAR_OK || status == ASHLAR_ERROR_MEMORY, complaint);
    } else if (attempt.expected == REFUSED) {
        require(status == ASHLAR_ERROR_ARGUMENT || status == ASHLAR_ERROR_LIMIT, complaint);
    } else if (attempt.expected != SURVIVED) {
        require((status == ASHLAR_OK) == (attempt.expected == ACCEPTED), complaint);
    }
}

static void judge_error(const ashlar_error *report, ashlar_status status) {
    require(report->status == status, "the error has another status");
    require(memchr(report->message, 0, sizeof report->message), "the message has no end");
    require(!report->message[0] == (status == ASHLAR_OK), "the message belies the status");
}

static void judge_outputs(bool succeeded) {
    for (size_t i = 0; i < attempt.output_count; i++) {
        const struct output *output = &attempt.outputs[i];
        if (output->on_success != succeeded) continue;
        bool right = true;
        for (size_t at = 0; at < output->size; at++)
            right &= output->bytes[at] == (uint8_t)(output->value >> at % 8 * 8);
        require(right, succeeded ? "an output's tail is not zero" : "an output reads as an answer");
    }
}

/* An edit is committed after the call, so that a failure must have spoiled it. */
static ashlar_status commit(ashlar_status status) {
    ashlar_error report = {0};
    const ashlar_status committed = rig_commit(&report);
    judge_error(&report, committed);
    return status == ASHLAR_OK ? committed : status;
}

static void judge_failure(ashlar_status status) {
    if (status == ASHLAR_ERROR_MEMORY && attempt.makes_progress) return;
    const rig_state now = rig_observe();
    require(now.content == attempt.before.content, "it failed, and changed the world's content");
    require(now.books == attempt.before.books, "it failed, and changed the world's state");
}

static void judge_success(void) {
    uint64_t result = 0;
    for (size_t i = attempt.object_count; i-- > 0;)
        result = 31 * result + attempt.objects[i].dispose(*attempt.objects[i].slot);
    if (rig_is_used()) {
        result += rig_settle(trial.phase != WITH_FAULT);
        require(rig_clear(), "it leaks");
    }
    if (trial.phase == AS_IT_STANDS) trial.result = result;
    require(trial.phase == WITH_FAULT || result == trial.result, "the result is another");
}

void trial_judge(ashlar_status status) {
    const taking min_taken_when = status == ASHLAR_OK             ? ON_SUCCESS
                                  : status == ASHLAR_ERROR_MEMORY ? UNLESS_REFUSED
                                                                  : ALWAYS;
    if (attempt.taken && attempt.taken_when >= min_taken_when) *attempt.taken = NULL;
    if (attempt.error) judge_error(attempt.error, status);
    judge_outputs(status == ASHLAR_OK);
    status = commit(status);
    rig_counter.refuse = 0;
    attempt.armed = false;
    if (trial.phase == AS_IT_STANDS) {
        trial.fault_count = attempt.offers;
        trial.allocation_count = rig_counter.requests;
    }
    trial.starved = status == ASHLAR_ERROR_MEMORY;
    judge_status(status);
    if (status == ASHLAR_OK) {
        judge_success();
    } else {
        judge_failure(status);
        if (trial.starved && attempt.start_again) attempt.start_again();
    }
    forget_attempt();
}
