/* The container format of everything that is saved or sent: chunks, world state, deltas, pack
 * indexes and manifests.
 *
 * A record is a type byte, a version byte, a list of tag-length-value sections in ascending
 * order of kind, and a checksum (the low 32 bits of XXH64). Each section is compressed by
 * itself, or not at all. A reader skips an unknown section if its tag marks it as optional,
 * which lets a format grow without a new version. docs/formats/records.md is the specification. */
#ifndef ASHLARI_IO_RECORD_ENVELOPE_H
#define ASHLARI_IO_RECORD_ENVELOPE_H

#include "io/record/compress.h"

enum { ASHLARI_CHECKSUM_SIZE = 4, ASHLARI_MAX_SECTION = 1 << 28 };

/* ORed into the kind of a section that a reader may skip if it does not know it. */
enum { ASHLARI_OPTIONAL = 0x40 };

typedef struct ashlari_format {
    uint8_t type;
    uint8_t version;
    uint8_t kind_count; /* Its sections have kinds below this, which is 64 at most. */
    const char *name;   /* For messages: "chunk record". */
} ashlari_format;

/* Empties `out`, and starts a record in it. */
void ashlari_record_begin(ashlari_writer *out, const ashlari_format *format);
/* Appends the checksum. Returns the first failure of any write to `out`. */
ashlar_status ashlari_record_end(ashlari_writer *out);

/* Appends a section. Kinds must ascend. It is compressed if `compressor` is not NULL and the
 * result is smaller. */
void ashlari_put_section(ashlari_writer *out, ashlari_compressor *compressor, uint32_t kind,
                         const void *bytes, size_t size);
/* Appends what `content` holds as a section, and resets `content`. Its failure passes to `out`. */
void ashlari_put_written_section(ashlari_writer *out, ashlari_compressor *compressor, uint32_t kind,
                                 ashlari_writer *content);

typedef struct ashlari_section {
    const uint8_t *bytes; /* As stored. NULL if the record has no such section. */
    size_t size;
    bool compressed;
    bool is_optional;
} ashlari_section;

/* The checksum stored at the end of a record, which has at least 4 bytes. */
uint32_t ashlari_record_checksum(const void *bytes, size_t size);
/* Whether the checksum at the end of a record is right. */
bool ashlari_record_is_intact(const void *bytes, size_t size);
/* Recomputes the checksum in place. Tests and fuzzers use it to get altered bytes to the parser. */
void ashlari_record_reseal(void *bytes, size_t size);

/* Checks the envelope, and fills `format->kind_count` sections, indexed by kind. They point into
 * `bytes`. */
ashlar_status ashlari_record_split(const ashlari_format *format, const void *bytes, size_t size,
                                   ashlari_section *out_sections, ashlar_error *error);

/* Gives a reader of the content of a section, decompressing into `scratch` if need be. Content
 * larger than `max_size` is corrupt. A missing section reads as empty. */
ashlar_status ashlari_section_open(const ashlari_section *section, ashlari_compressor *compressor,
                                   size_t max_size, ashlari_writer *scratch,
                                   ashlari_reader *out_content);

/* Fills `error` from `status`. If the record is corrupt, the message names the invalid `part`. */
ashlar_status ashlari_record_report(const ashlari_format *format, const char *part,
                                    ashlar_status status, ashlar_error *error);

#endif
