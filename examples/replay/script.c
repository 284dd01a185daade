#include "replay/script.h"

#include "common/text.h"
#include "common/word.h"
#include "replay/arguments.h"

typedef struct verb {
    const char *name;
    const char *arguments;
    bool (*run)(replay *r);
} verb;

static const verb verbs[] = {
    {"world", "NAME", run_world},
    {"shape", "M x0 y0 z0 x1 y1 z1", run_shape},
    {"optics", "M OPACITY R G B", run_optics},
    {"sky", "Y", run_sky},
    {"chunk", "CHUNK COUNT M ...", run_chunk},
    {"known", "CHUNK CHUNK", run_known},
    {"unload", "CHUNK", run_unload},
    {"fill", "CELL CELL M", run_fill},
    {"cells", "ORIGIN DIRECTION END CONTACT PLANE ENDS", run_cells},
    {"ray", "ORIGIN DIRECTION END CONTACT PLANE ENDS", run_ray},
    {"sweep", "box HALF|sphere R|capsule HALF-AXIS R START MOTION", run_sweep},
    {"mesh", "greedy|faces CHUNK", run_mesh},
    {"lit", "CHUNK", run_lit},
    {"path", "walk R HEIGHT STEP DROP|fly R START GOAL", run_path},
    {"vox", "PATH", run_vox},
};

enum { VERB_COUNT = sizeof verbs / sizeof *verbs };

void script_list_verbs(FILE *out) {
    for (const verb *v = verbs; v < verbs + VERB_COUNT; v++) {
        (void)fprintf(out, "  %s %s\n", v->name, v->arguments);
    }
}

static bool run_line(replay *r, char *line) {
    r->words = line;
    const char *name;
    if (!take_any_word(r, &name)) return false;
    if (!name) return true;
    for (const verb *v = verbs; v < verbs + VERB_COUNT; v++) {
        if (!word_is_keyword(name, v->name)) continue;
        if (v->run != run_fill && !replay_commit(r)) return false;
        return v->run(r) || FAIL(r->error, "%s (%s %s)", r->error->message, v->name, v->arguments);
    }
    return FAIL(r->error, "\"%.40s\" is not a verb; --help lists them", name);
}

static bool run_lines(replay *r, text_reader *reader) {
    for (char *line = text_read_line(reader); line; line = text_read_line(reader)) {
        if (!run_line(r, line)) return false;
    }
    return replay_commit(r);
}

bool script_run(const void *text, size_t size, FILE *out, ashlar_error *error) {
    if (size == 0) return FAIL(error, "the script is empty");
    text_reader reader;
    if (!text_open(text, size, &reader, error)) return false;
    replay r = {.out = out, .error = error};
    const bool ok = replay_create(&r, NULL) && run_lines(&r, &reader);
    if (!ok) set_message(error, "line %zu: %s", reader.line_number, error->message);
    text_close(&reader);
    replay_close(&r);
    return ok;
}
