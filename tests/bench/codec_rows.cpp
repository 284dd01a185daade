// codec.*: every mixed chunk to bytes and back, beside zstd on one byte a cell.
#include "rows.h"
#include "world.h"

#include <zstd.h>

#include <algorithm>
#include <cstring>

namespace {

constexpr int zstd_level = 3;

using Bytes = std::vector<uint8_t>;
using Dense = std::array<uint8_t, ASHLAR_CHUNK_CELLS>;
using ChunkPointer = std::unique_ptr<ashlar_chunk, decltype(&ashlar_chunk_release)>;

size_t checked(size_t result) {
    if (ZSTD_isError(result)) throw std::runtime_error(ZSTD_getErrorName(result));
    return result;
}

// Both sides' forms of the chunks that hold more than one material, and their reused contexts.
class Chunks {
  public:
    explicit Chunks(const Scene &scene) {
        ashlar_codec *made = nullptr;
        require(ashlar_codec_create(world_.get(), nullptr, &made));
        codec_.reset(made);
        for_each_cell(scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
            Dense cells;
            uint8_t *next = cells.data();
            for_each_cell(chunk_size, 1,
                          [&](const Cell &cell) { *next++ = scene.at(offset(corner, cell)); });
            if (std::memcmp(cells.data(), cells.data() + 1, cells.size() - 1) != 0) add(cells);
        });
    }

    size_t encode_ours(size_t i) {
        const void *bytes = nullptr;
        size_t size = 0;
        require(ashlar_codec_encode_chunk(codec_.get(), chunks_[i].get(), &bytes, &size));
        std::memcpy(buffer_.data(), bytes, size);
        return size;
    }

    size_t encode_theirs(size_t i) {
        return checked(ZSTD_compressCCtx(packing_.get(), buffer_.data(), buffer_.size(),
                                         dense_[i].data(), dense_[i].size(), zstd_level));
    }

    ChunkPointer decode_ours(size_t i) {
        ashlar_chunk *chunk = nullptr;
        require(ashlar_codec_decode_chunk(codec_.get(), ours[i].data(), ours[i].size(), &chunk,
                                          nullptr));
        return {chunk, ashlar_chunk_release};
    }

    void decode_theirs(size_t i) {
        checked(ZSTD_decompressDCtx(unpacking_.get(), buffer_.data(), ASHLAR_CHUNK_CELLS,
                                    theirs[i].data(), theirs[i].size()));
    }

    // Ashlar's cells are read as a game would: from a world into which the chunk was loaded.
    bool comes_back(size_t i) {
        const Cell origin = {0, 0, 0};
        const ashlar_box box = chunk_cells(origin);
        ashlar_edit *edit = nullptr;
        require(ashlar_edit_begin(world_.get(), nullptr, &edit));
        ashlar_edit_load_chunk(edit, origin.data(), decode_ours(i).get());
        commit(edit);
        std::array<ashlar_material_id, ASHLAR_CHUNK_CELLS> cells;
        require(ashlar_snapshot_read_cells(take_snapshot(world_.get()).get(), &box, cells.data(),
                                           nullptr));
        decode_theirs(i);
        return std::equal(dense_[i].begin(), dense_[i].end(), cells.begin()) &&
               std::equal(dense_[i].begin(), dense_[i].end(), buffer_.begin());
    }

    std::vector<Bytes> ours;
    std::vector<Bytes> theirs;

  private:
    void add(const Dense &cells) {
        const std::vector<ashlar_material_id> wide(cells.begin(), cells.end());
        ashlar_chunk_content content = {};
        content.struct_size = sizeof content;
        content.cells = wide.data();
        ashlar_chunk *chunk = nullptr;
        require(ashlar_chunk_create(world_.get(), &content, &chunk));
        chunks_.emplace_back(chunk, ashlar_chunk_release);
        dense_.push_back(cells);
        const size_t i = dense_.size() - 1;
        ours.emplace_back(buffer_.data(), buffer_.data() + encode_ours(i));
        theirs.emplace_back(buffer_.data(), buffer_.data() + encode_theirs(i));
    }

    WorldPointer world_ = create_air_world(nullptr);
    std::unique_ptr<ashlar_codec, decltype(&ashlar_codec_destroy)> codec_{nullptr,
                                                                          ashlar_codec_destroy};
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packing_{ZSTD_createCCtx(), ZSTD_freeCCtx};
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> unpacking_{ZSTD_createDCtx(),
                                                                    ZSTD_freeDCtx};
    std::vector<ChunkPointer> chunks_;
    std::vector<Dense> dense_;
    Bytes buffer_ = Bytes(size_t(2) * ASHLAR_CHUNK_CELLS);
};

Chunks &checked_chunks(Trial &trial) {
    Chunks &chunks = trial.stage.get<Chunks>();
    for (size_t i = 0; trial.with_peers() && !trial.failed() && i < chunks.ours.size(); i++) {
        if (!chunks.comes_back(i)) trial.fail("chunk " + std::to_string(i) + " differs");
    }
    return chunks;
}

double total_size(const std::vector<Bytes> &records) {
    size_t total = 0;
    for (const Bytes &record : records) total += record.size();
    return double(total);
}

void bytes(Trial &trial) {
    const Chunks &chunks = checked_chunks(trial);
    trial.report({"bytes", false, 0}, total_size(chunks.ours),
                 trial.with_peers() ? "zstd" : nullptr, total_size(chunks.theirs));
}

template <auto ours, auto theirs> void race(Trial &trial) {
    Chunks &chunks = checked_chunks(trial);
    const auto over_all = [&chunks](auto step) {
        return [&chunks, step] {
            for (size_t i = 0; i < chunks.ours.size(); i++) (chunks.*step)(i);
        };
    };
    std::vector<Rival> rivals;
    if (trial.with_peers()) rivals.push_back({"zstd", over_all(theirs)});
    trial.report_time(Trial::race(over_all(ours), rivals));
}

} // namespace

std::vector<Row> codec_rows() {
    return {{"codec.bytes", Scenes::all, bytes},
            {"codec.encode", Scenes::all, race<&Chunks::encode_ours, &Chunks::encode_theirs>},
            {"codec.decode", Scenes::all, race<&Chunks::decode_ours, &Chunks::decode_theirs>}};
}
