/* Which characters of users' text may reach a terminal. Not mbrtowc and iswprint, which follow the
 * program's locale. */
#ifndef RADIXRANK_ABI_CONTROL_CHARACTERS_H
#define RADIXRANK_ABI_CONTROL_CHARACTERS_H

#include <stddef.h>

/* The bytes of the UTF-8 character at `text`. 0 for a control character of C0 or C1, and for a byte
 * that starts no character, which some terminals take for one of C1. */
static inline size_t rr_plain_character_length(const char *text, const char *end) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return bytes[0] >= 0x20 && bytes[0] != 0x7f;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || text + length > end)
        return 0;
    unsigned point = bytes[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (bytes[i] & 0x3f);
    }
    unsigned least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
    return point >= least ? length : 0;
}

#endif
