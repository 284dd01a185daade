#include "sqlite/database.h"

static const char SCHEMA[] =
    "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
    "CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, record BLOB NOT NULL);"
    "CREATE TABLE IF NOT EXISTS chunks (x INTEGER, y INTEGER, z INTEGER, record BLOB NOT NULL,"
    "  PRIMARY KEY (x, y, z)) WITHOUT ROWID;";

static bool check(const database *db, int code, ashlar_error *error) {
    return code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE ||
           FAIL(error, "SQLite: %s", sqlite3_errmsg(db->connection));
}

static bool execute(const database *db, const char *sql, ashlar_error *error) {
    return check(db, sqlite3_exec(db->connection, sql, NULL, NULL, NULL), error);
}

static bool prepare(const database *db, const char *sql, sqlite3_stmt **out_statement,
                    ashlar_error *error) {
    return check(db, sqlite3_prepare_v2(db->connection, sql, -1, out_statement, NULL), error);
}

static void bind_chunk(sqlite3_stmt *statement, const int32_t chunk[3]) {
    for (int axis = 0; axis < 3; axis++) sqlite3_bind_int(statement, 1 + axis, chunk[axis]);
}

static bool resume(database *db, ashlar_error *error) {
    sqlite3_stmt *select = NULL;
    if (!prepare(db, "SELECT record FROM state", &select, error)) return false;
    const int code = sqlite3_step(select);
    bool ok = check(db, code, error);
    if (code == SQLITE_ROW) {
        const void *state = sqlite3_column_blob(select, 0);
        const size_t size = (size_t)sqlite3_column_bytes(select, 0);
        ok = ashlar_codec_resume(db->world, state, size, NULL, &db->codec, error) == ASHLAR_OK;
    } else if (ok) {
        ok = succeeded(ashlar_codec_create(db->world, NULL, &db->codec), error);
    }
    sqlite3_finalize(select);
    return ok;
}

/* A state record tells the world which chunks are saved, but one written by Ashlar 1.0 does not.
 * For such a file, which has a user_version of 0, mark the saved chunks by hand. */
static bool mark_chunks_of_old_file(const database *db, ashlar_error *error) {
    const char *sql = "SELECT x, y, z FROM chunks, pragma_user_version WHERE user_version = 0";
    sqlite3_stmt *select = NULL;
    if (!prepare(db, sql, &select, error)) return false;
    ashlar_edit *edit = NULL;
    ashlar_edit_begin(db->world, NULL, &edit);
    int code;
    while ((code = sqlite3_step(select)) == SQLITE_ROW) {
        ashlar_box chunk;
        for (int axis = 0; axis < 3; axis++)
            chunk.min[axis] = chunk.max[axis] = sqlite3_column_int(select, axis);
        ashlar_edit_mark_saved(edit, &chunk);
    }
    const bool ok = check(db, code, error) && ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK;
    ashlar_edit_cancel(edit);
    sqlite3_finalize(select);
    return ok;
}

bool database_open(database *db, const char *path, ashlar_world *world, generator *generate,
                   ashlar_error *error) {
    *db = (database){.world = world, .generate = generate};
    return check(db, sqlite3_open(path, &db->connection), error) && execute(db, SCHEMA, error) &&
           prepare(db, "SELECT record FROM chunks WHERE x = ?1 AND y = ?2 AND z = ?3",
                   &db->select_chunk, error) &&
           prepare(db, "REPLACE INTO chunks VALUES (?1, ?2, ?3, ?4)", &db->put_chunk, error) &&
           prepare(db, "REPLACE INTO state VALUES (0, ?4)", &db->put_state, error) &&
           resume(db, error) && mark_chunks_of_old_file(db, error);
}

void database_close(database *db) {
    ashlar_codec_destroy(db->codec);
    sqlite3_finalize(db->select_chunk);
    sqlite3_finalize(db->put_chunk);
    sqlite3_finalize(db->put_state);
    sqlite3_close(db->connection);
}

/* Answers a load request. A damaged record fails the request, and must not be mistaken for a
 * missing one. */
static bool load(const database *db, const ashlar_request *request, ashlar_error *error) {
    ashlar_chunk *content = NULL;
    bind_chunk(db->select_chunk, request->chunk);
    const int code = sqlite3_step(db->select_chunk);
    bool ok = check(db, code, error);
    if (code == SQLITE_ROW) {
        const void *record = sqlite3_column_blob(db->select_chunk, 0);
        const size_t size = (size_t)sqlite3_column_bytes(db->select_chunk, 0);
        ok = ashlar_codec_decode_chunk(db->codec, record, size, &content, error) == ASHLAR_OK;
    } else if (ok) {
        ok = succeeded(db->generate(db->world, request->chunk, &content), error);
    }
    sqlite3_reset(db->select_chunk);
    if (ok) ashlar_world_complete_request(db->world, request->id, content, NULL);
    if (!ok) ashlar_world_fail_request(db->world, request->id);
    ashlar_chunk_release(content);
    return ok;
}

static bool put_record(const database *db, sqlite3_stmt *statement, const void *record, size_t size,
                       ashlar_error *error) {
    const bool ok =
        check(db, sqlite3_bind_blob64(statement, 4, record, size, SQLITE_STATIC), error) &&
        check(db, sqlite3_step(statement), error);
    sqlite3_reset(statement);
    return ok;
}

static bool put_chunk(const database *db, const ashlar_request *request, ashlar_error *error) {
    const void *record;
    size_t size;
    bind_chunk(db->put_chunk, request->chunk);
    return succeeded(ashlar_codec_encode_chunk(db->codec, request->content, &record, &size),
                     error) &&
           put_record(db, db->put_chunk, record, size, error);
}

static bool put_state(const database *db, ashlar_error *error) {
    ashlar_snapshot *snapshot = NULL;
    const void *record;
    size_t size;
    const bool ok =
        succeeded(ashlar_world_take_snapshot(db->world, &snapshot), error) &&
        succeeded(ashlar_codec_encode_state(db->codec, snapshot, &record, &size), error) &&
        put_record(db, db->put_state, record, size, error);
    ashlar_snapshot_release(snapshot);
    return ok;
}

/* Writes the chunks that the world asks to save. Each request is cancelled at once, to make room in
 * the flight budget for the next one. The world does not reissue it before the next
 * ashlar_world_stream(). */
static bool put_unsaved_chunks(const database *db, ashlar_error *error) {
    ashlar_world_metrics metrics = {.struct_size = sizeof metrics};
    bool ok = succeeded(ashlar_world_request_saves(db->world), error) &&
              succeeded(ashlar_world_get_metrics(db->world, &metrics), error);
    for (uint32_t left = metrics.unsaved_chunks; ok && left > 0;) {
        ashlar_request request;
        ok = succeeded(ashlar_world_take_request(db->world, &request), error);
        /* Confirming the save with a chunk missing would lose that chunk's edits. */
        if (request.kind == ASHLAR_REQUEST_NONE)
            return ok && FAIL(error, "%lu unsaved chunks were not offered", (unsigned long)left);
        if (request.kind == ASHLAR_REQUEST_SAVE) {
            ok = put_chunk(db, &request, error);
            left--;
        }
        ashlar_world_cancel_request(db->world, request.id);
        ashlar_chunk_release(request.content);
    }
    return ok;
}

static bool confirm(const database *db, ashlar_error *error) {
    ashlar_snapshot *snapshot = NULL;
    const bool ok = succeeded(ashlar_world_take_snapshot(db->world, &snapshot), error) &&
                    succeeded(ashlar_world_confirm_saved(db->world, snapshot), error);
    ashlar_snapshot_release(snapshot);
    return ok;
}

bool database_save(database *db, ashlar_error *error) {
    /* This reissues the requests that an earlier, failed save cancelled. */
    if (!succeeded(ashlar_world_stream(db->world), error)) return false;
    /* The state goes last, since it lists the chunks and the material ids that they use. */
    if (execute(db, "BEGIN", error) && put_unsaved_chunks(db, error) && put_state(db, error) &&
        execute(db, "PRAGMA user_version = 1; COMMIT", error))
        return confirm(db, error);
    sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

/* When any chunk must be saved, all are saved in one transaction, so that a crash cannot leave half
 * of an edit. */
bool database_serve(database *db, ashlar_error *error) {
    bool ok = true;
    bool must_save = false;
    for (;;) {
        ashlar_request request;
        if (!succeeded(ashlar_world_take_request(db->world, &request), error)) return false;
        if (request.kind == ASHLAR_REQUEST_NONE) break;
        if (request.kind == ASHLAR_REQUEST_LOAD) {
            ok = load(db, &request, error) && ok;
        } else {
            must_save = true;
            ashlar_world_cancel_request(db->world, request.id);
            ashlar_chunk_release(request.content);
        }
    }
    return (!must_save || database_save(db, error)) && ok;
}
