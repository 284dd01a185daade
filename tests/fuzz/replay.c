/* Runs a fuzz target without libFuzzer: on the files given, or else on its seeds and on damaged
 * copies of them. With --seeds DIRECTORY, it writes the seeds there. */
#include "fuzz/fuzz.h"

static const char *directory;
static int seed_count;

static void write_seed(const void *data, size_t size) {
    char path[4096];
    REQUIRE(snprintf(path, sizeof path, "%s/seed-%d", directory, seed_count++) < (int)sizeof path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

static void run_seed(const void *data, size_t size) {
    test_random random = {(uint64_t)seed_count++};
    LLVMFuzzerTestOneInput(data, size);
    for (int i = 0; i < 20; i++) {
        uint8_t *copy = fuzz_copy(data, size);
        copy[random_bits(&random) % size] ^= 1 << i % 8;
        LLVMFuzzerTestOneInput(copy, size);
        free(copy);
    }
}

static void run_file(const char *path) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    REQUIRE(file != NULL);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    REQUIRE(feof(file) && fclose(file) == 0);
    uint8_t *copy = fuzz_copy(bytes, size);
    LLVMFuzzerTestOneInput(copy, size);
    free(copy);
}

int main(int count, char **arguments) {
    if (count == 3 && strcmp(arguments[1], "--seeds") == 0) directory = arguments[2];
    if (count == 1 || directory) {
        fuzz_make_seeds(directory ? write_seed : run_seed);
        return seed_count == 0;
    }
    for (int i = 1; i < count; i++) run_file(arguments[i]);
    return 0;
}
