// codec.join*: a client joins a window of 65 x 65 chunks in capped deltas, and the window moves on.
#include "rows.h"
#include "world.h"

#include <algorithm>

namespace {

constexpr int32_t width = 65;
constexpr int32_t moves = 8;
constexpr uint32_t cap = 64000;
constexpr uint32_t playable_radius = 8;
constexpr int repeats = 3;

using DeltaPointer = std::unique_ptr<ashlar_delta, decltype(&ashlar_delta_destroy)>;

// The scene, repeated sideways. Each copy lies one cell lower, so that no two have equal chunks.
void load_column(ashlar_world *world, ashlar_edit *edit, const Scene &scene, int32_t x, int32_t z) {
    const Cell &size = scene.size();
    const Cell corner = {x * ASHLAR_CHUNK_SIZE, 0, z * ASHLAR_CHUNK_SIZE};
    const int32_t drop = (corner[0] / size[0] + 3 * (corner[2] / size[2])) % ASHLAR_CHUNK_SIZE;
    for (int32_t y = 0; y < size[1]; y += ASHLAR_CHUNK_SIZE) {
        const Cell from = {corner[0] % size[0], y + drop, corner[2] % size[2]};
        ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
        ashlar_material_id *next = cells;
        for_each_cell(chunk_size, 1,
                      [&](const Cell &cell) { *next++ = scene.at(offset(from, cell)); });
        ashlar_chunk_content content = {};
        content.struct_size = sizeof content;
        content.cells = cells;
        ashlar_chunk *chunk = nullptr;
        require(ashlar_chunk_create(world, &content, &chunk));
        ashlar_edit_load_chunk(edit, Cell{x, y / ASHLAR_CHUNK_SIZE, z}.data(), chunk);
        ashlar_chunk_release(chunk);
    }
}

WorldPointer create_world() {
    ashlar_world *world = nullptr;
    require(ashlar_world_create(nullptr, &world, nullptr));
    return {world, ashlar_world_destroy};
}

uint64_t hash_of(const ashlar_snapshot *snapshot, const ashlar_box *chunks) {
    ashlar_hash_options options = {};
    options.struct_size = sizeof options;
    options.chunks = chunks;
    uint64_t hash = 0;
    require(ashlar_snapshot_hash(snapshot, &options, &hash));
    return hash;
}

struct Message {
    size_t bytes;
    double send_seconds;
    double apply_seconds;
    ashlar_delta_info info;
};

// A client, and the server's record of it.
class Link {
  public:
    Message pass(const ashlar_snapshot *server, const ashlar_box &window) {
        Message message = {};
        message.info.struct_size = sizeof message.info;
        const void *bytes = nullptr;
        message.send_seconds = cpu_seconds_of([&] {
            ashlar_delta_options options = {};
            options.struct_size = sizeof options;
            options.chunks = &window;
            options.previous = last_.get();
            options.max_bytes = cap;
            ashlar_delta *next = nullptr;
            require(ashlar_delta_create(nullptr, server, &options, &next, nullptr));
            last_.reset(next);
            require(ashlar_delta_get_bytes(next, &bytes, &message.bytes));
            require(ashlar_delta_get_info(next, &message.info));
        });
        message.apply_seconds = cpu_seconds_of([&] {
            ashlar_edit *edit = nullptr;
            require(ashlar_edit_begin(client_.get(), nullptr, &edit));
            ashlar_edit_apply_delta(edit, bytes, message.bytes, nullptr, nullptr);
            commit(edit);
        });
        return message;
    }

    uint64_t hash() const {
        return hash_of(take_snapshot(client_.get()).get(), nullptr);
    }

  private:
    WorldPointer client_ = create_world();
    DeltaPointer last_{nullptr, ashlar_delta_destroy};
};

// All messages of the join and then of the moves, each with its best times.
class Join {
  public:
    explicit Join(const Scene &scene) {
        const WorldPointer server = create_world();
        ashlar_edit *edit = nullptr;
        require(ashlar_edit_begin(server.get(), nullptr, &edit));
        for (int32_t z = 0; z < width; z++) {
            for (int32_t x = 0; x < width + moves; x++)
                load_column(server.get(), edit, scene, x, z);
        }
        commit(edit);
        for (int repeat = 0; repeat < repeats; repeat++)
            play(take_snapshot(server.get()).get(), scene.size()[1] / ASHLAR_CHUNK_SIZE);
    }

    std::vector<Message> joining;
    std::vector<Message> moving;
    std::string fault;

  private:
    void play(const ashlar_snapshot *server, int32_t height) {
        Link link;
        size_t counts[2] = {};
        for (int32_t x = 0; x <= moves; x++) {
            const ashlar_box window = {{x, 0, 0}, {x + width - 1, height - 1, width - 1}};
            std::vector<Message> &messages = x == 0 ? joining : moving;
            for (bool caught_up = false; !caught_up;) {
                const Message message = link.pass(server, window);
                if (message.bytes > cap) fault = "a message is larger than the cap";
                keep_best(messages, counts[x > 0]++, message);
                caught_up = message.info.caught_up;
            }
            if ((x == 0 || x == moves) && link.hash() != hash_of(server, &window))
                fault = "the client's hash is not the server's";
        }
    }

    static void keep_best(std::vector<Message> &messages, size_t index, const Message &message) {
        if (index == messages.size()) messages.push_back(message);
        Message &best = messages[index];
        best.send_seconds = std::min(best.send_seconds, message.send_seconds);
        best.apply_seconds = std::min(best.apply_seconds, message.apply_seconds);
    }
};

const Join &checked_join(Trial &trial) {
    const Join &join = trial.stage.get<Join>();
    if (!join.fault.empty()) trial.fail(join.fault);
    return join;
}

double total_ms(const std::vector<Message> &messages) {
    double seconds = 0;
    for (const Message &message : messages) seconds += message.send_seconds + message.apply_seconds;
    return seconds * 1e3;
}

void total(Trial &trial) {
    trial.report({"ms", false, 1}, total_ms(checked_join(trial).joining), nullptr, 0);
}

void bytes(Trial &trial) {
    size_t sum = 0;
    for (const Message &message : checked_join(trial).joining) sum += message.bytes;
    trial.report({"bytes", false, 0}, double(sum), nullptr, 0);
}

void count(Trial &trial) {
    trial.report({"messages", false, 0}, double(checked_join(trial).joining.size()), nullptr, 0);
}

void until_playable(Trial &trial) {
    const std::vector<Message> &messages = checked_join(trial).joining;
    size_t last = 0;
    while (messages[last].info.ready_radius < playable_radius) last++;
    trial.report({"messages", false, 0}, double(last + 1), nullptr, 0);
}

template <double Message::*seconds> void worst(Trial &trial) {
    double most = 0;
    for (const Message &message : checked_join(trial).joining)
        most = std::max(most, message.*seconds);
    trial.report({"ms", false, 3}, most * 1e3, nullptr, 0);
}

void move(Trial &trial) {
    trial.report({"ms", false, 3}, total_ms(checked_join(trial).moving) / moves, nullptr, 0);
}

} // namespace

std::vector<Row> join_rows() {
    return {{"codec.join", Scenes::realistic, total},
            {"codec.join.bytes", Scenes::realistic, bytes},
            {"codec.join.messages", Scenes::realistic, count},
            {"codec.join.first", Scenes::realistic, until_playable},
            {"codec.join.send", Scenes::realistic, worst<&Message::send_seconds>},
            {"codec.join.apply", Scenes::realistic, worst<&Message::apply_seconds>},
            {"codec.join.move", Scenes::realistic, move}};
}
