/* What all saved records share: a type and a version, then sections, then a checksum.
 * docs/formats/records.md is the specification. */
#ifndef ASHLARI_IO_RECORD_ENVELOPE_H
#define ASHLARI_IO_RECORD_ENVELOPE_H

#include "io/record/compress.h"

enum { ASHLARI_CHECKSUM_SIZE = 4, ASHLARI_MAX_SECTION = 1 << 28 };

/* Added to the kind of a section that a reader may pass by if it does not know it. */
enum { ASHLARI_OPTIONAL = 0x40 };

typedef struct ashlari_format {
    uint8_t type;
    uint8_t version;
    uint8_t kind_count; /* Its sections have kinds below this, which is 64 at most. */
    const char *name;   /* For messages: "chunk record". */
} ashlari_format;

/* Empties `out`, and starts a record in it. */
void ashlari_record_begin(ashlari_writer *out, const ashlari_format *format);
/* Appends the checksum, and returns how all the writing went. */
ashlar_status ashlari_record_end(ashlari_writer *out);

/* Sections go in by rising kind. This one is compressed if `compressor` is given and that pays. */
void ashlari_put_section(ashlari_writer *out, ashlari_compressor *compressor, uint32_t kind,
                         const void *bytes, size_t size);
/* The same with what `content` holds, which is then reset. Its failure passes to `out`. */
void ashlari_put_written_section(ashlari_writer *out, ashlari_compressor *compressor, uint32_t kind,
                                 ashlari_writer *content);

typedef struct ashlari_section {
    const uint8_t *bytes; /* As stored. NULL if the record has no such section. */
    size_t size;
    bool compressed;
} ashlari_section;

/* The checksum that a record, of 4 bytes or more, ends with. */
uint32_t ashlari_record_checksum(const void *bytes, size_t size);
/* Whether the checksum at the end of a record is right. */
bool ashlari_record_is_intact(const void *bytes, size_t size);
/* Makes it right, so that a test or a fuzzer reaches what lies past it. */
void ashlari_record_reseal(void *bytes, size_t size);

/* Checks a record, and lends its sections by kind: `format->kind_count` of them. */
ashlar_status ashlari_record_split(const ashlari_format *format, const void *bytes, size_t size,
                                   ashlari_section *out_sections, ashlar_error *error);

/* Reads a section of `most` bytes or fewer, through `scratch` if it is compressed. A missing one is
 * empty. */
ashlar_status ashlari_section_open(const ashlari_section *section, ashlari_compressor *compressor,
                                   size_t most, ashlari_writer *scratch,
                                   ashlari_reader *out_content);

/* Reports `status`, of reading `part` of a record, with a message that fits it. */
ashlar_status ashlari_record_report(const ashlari_format *format, const char *part,
                                    ashlar_status status, ashlar_error *error);

#endif
