// The families of rows, one to a file. main.cpp lists them.
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "trial.h"

// Which scenes a row runs on, unless one is asked for by name.
enum class Scenes { all, realistic };

struct Row {
    const char *name;
    Scenes scenes;
    void (*run)(Trial &trial);
};

std::vector<Row> read_rows();
std::vector<Row> write_rows();
std::vector<Row> buffer_rows();
std::vector<Row> stream_rows();
std::vector<Row> mesh_rows();
std::vector<Row> smooth_rows();
std::vector<Row> shading_rows();
std::vector<Row> light_rows();
std::vector<Row> storage_rows();
std::vector<Row> ray_rows();
std::vector<Row> smooth_ray_rows();
std::vector<Row> sweep_rows();
std::vector<Row> mover_rows();
std::vector<Row> collider_rows();
std::vector<Row> nav_rows();
std::vector<Row> codec_rows();
std::vector<Row> join_rows();
std::vector<Row> scale_rows();

#endif
