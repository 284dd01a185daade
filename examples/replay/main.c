/* ashlar-replay: runs a script of edits and queries, and prints one line for each query. */
#include "common/file.h"
#include "replay/script.h"

#include <stdlib.h>
#include <string.h>

static void print_usage(FILE *out) {
    (void)fputs("usage: ashlar-replay [SCRIPT]\n\n"
                "Runs SCRIPT, or standard input, and prints one line for each query. Verbs:\n",
                out);
    script_list_verbs(out);
}

int main(int argc, char **argv) {
    const char *path = argc > 1 && strcmp(argv[1], "-") != 0 ? argv[1] : NULL;
    if (path && (strcmp(path, "--help") == 0 || strcmp(path, "-h") == 0)) {
        print_usage(stdout);
        return 0;
    }
    if (argc > 2 || (path && path[0] == '-')) {
        print_usage(stderr);
        return 2;
    }
    ashlar_error error;
    file_bytes script;
    bool ok =
        file_read(path, &script, &error) && script_run(script.data, script.size, stdout, &error);
    free(script.data);
    if (fflush(stdout) != 0 || ferror(stdout)) ok = FAIL(&error, "cannot write the answers");
    if (ok) return 0;
    (void)fprintf(stderr, "ashlar-replay: %s: %s\n", path ? path : "standard input", error.message);
    return 1;
}
