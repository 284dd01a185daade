target_sources(ashlar PRIVATE
  codec/cells.c
  codec/chunk_record.c
  codec/codec.c
  codec/corners.c
  codec/hash.c
  codec/id_map.c
  codec/material.c
  codec/saved_index.c
  codec/state.c
  codec/state_record.c
  delta/apply.c
  delta/apply_chunks.c
  delta/backlog.c
  delta/delta.c
  delta/encode.c
  delta/encode_chunks.c
  delta/encode_overlays.c
  delta/encoder.c
  delta/inbox.c
  delta/message.c
  delta/nearest.c
  delta/patch.c
  delta/series.c
  record/bytes.c
  record/compress.c
  record/envelope.c
)

if(ASHLAR_STORE)
  target_sources(ashlar PRIVATE
    store/catalog.c
    store/changes.c
    store/files.c
    store/index.c
    store/load.c
    store/manifest.c
    store/open.c
    store/pack_writer.c
    store/path.c
    store/save.c
    store/serve.c
    store/store.c
    store/folder_$<IF:$<BOOL:${WIN32}>,windows,posix>.c
  )
else()
  target_sources(ashlar PRIVATE store/disabled.c)
endif()
