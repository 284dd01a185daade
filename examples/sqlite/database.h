/* Streaming a world from a game's own database, with Ashlar's codec and two SQLite tables. */
#ifndef EXAMPLES_SQLITE_DATABASE_H
#define EXAMPLES_SQLITE_DATABASE_H

#include "common/fail.h"

#include <ashlar/ashlar.h>
#include <sqlite3.h>

typedef ashlar_status generator(const ashlar_world *world, const int32_t chunk[3],
                                ashlar_chunk **out_chunk);

typedef struct database {
    sqlite3 *connection;
    sqlite3_stmt *select_chunk;
    sqlite3_stmt *put_chunk;
    sqlite3_stmt *put_state;
    ashlar_world *world;
    ashlar_codec *codec;
    generator *generate; /* Generates the chunks that the database does not hold. */
} database;

/* Opens or creates the file, and applies its state record to `world`. That must be a streaming
 * world with the game's materials defined. Call database_close() even after a failure. */
bool database_open(database *db, const char *path, ashlar_world *world, generator *generate,
                   ashlar_error *error);
void database_close(database *db);

/* Answers the world's requests. Call it after ashlar_world_stream(). */
bool database_serve(database *db, ashlar_error *error);

/* Commits every unsaved edit, and the state, as one transaction. */
bool database_save(database *db, ashlar_error *error);

#endif
