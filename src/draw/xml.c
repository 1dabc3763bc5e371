#include "draw/xml.h"

#include "base/utf8.h"
#include "base/vec.h"

#include <string.h>

static void put(c2d_xml *xml, const char *bytes, size_t count) {
    if (xml->file) {
        /* The stream remembers a failure, and its owner asks once at the end. */
        (void)fwrite(bytes, 1, count, xml->file);
    } else if (xml->length < xml->capacity) {
        size_t room = xml->capacity - xml->length;
        memcpy(xml->buffer + xml->length, bytes, count < room ? count : room);
    }
    xml->length += count;
}

void c2d_xml_markup(c2d_xml *xml, const char *markup) { put(xml, markup, strlen(markup)); }

/* The length of the character that starts the text, or 0 if XML cannot hold it. */
static size_t character_length(const char *text) {
    uint32_t code;
    size_t length = c2d_decode_utf8(text, &code);
    bool control = code < ' ' && code != '\t' && code != '\n' && code != '\r';
    return control || code == 0xFFFE || code == 0xFFFF ? 0 : length;
}

void c2d_xml_text(c2d_xml *xml, const char *text) {
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"};
    while (*text) {
        size_t length = character_length(text);
        const char *found = strchr(special, *text);
        if (found) {
            c2d_xml_markup(xml, entities[found - special]);
        } else if (length == 0) {
            c2d_xml_markup(xml, "\xEF\xBF\xBD");
        } else {
            put(xml, text, length);
        }
        text += length ? length : 1;
    }
}

void c2d_xml_number(c2d_xml *xml, double value) {
    uint64_t hundredths = (uint64_t)(c2d_min(fabs(value), 1e15) * 100 + 0.5);
    bool negative = value < 0 && hundredths > 0;
    char digits[24];
    char *end = digits + sizeof digits;
    char *start = end;
    for (int place = 0; place < 3 || hundredths > 0; place++) {
        if (place == 2) {
            *--start = '.';
        }
        *--start = (char)('0' + hundredths % 10);
        hundredths /= 10;
    }
    if (negative) {
        *--start = '-';
    }
    if (end[-1] == '0') {
        end -= end[-2] == '0' ? 3 : 1;
    }
    put(xml, start, (size_t)(end - start));
}

static void open_attribute(c2d_xml *xml, const char *name, const char *suffix) {
    c2d_xml_markup(xml, " ");
    c2d_xml_markup(xml, name);
    c2d_xml_markup(xml, suffix);
    c2d_xml_markup(xml, "=\"");
}

void c2d_xml_attribute(c2d_xml *xml, const char *name, double value) {
    open_attribute(xml, name, "");
    c2d_xml_number(xml, value);
    c2d_xml_markup(xml, "\"");
}

void c2d_xml_color(c2d_xml *xml, const char *name, uint32_t color) {
    char hex[] = "#000000\"";
    for (int i = 0; i < 6; i++) {
        hex[1 + i] = "0123456789abcdef"[(color >> (28 - 4 * i)) & 0xF];
    }
    uint32_t alpha = color & 0xFF;
    open_attribute(xml, name, "");
    c2d_xml_markup(xml, alpha ? hex : "none\"");
    if (alpha != 0 && alpha != 0xFF) {
        open_attribute(xml, name, "-opacity");
        c2d_xml_number(xml, alpha / 255.0);
        c2d_xml_markup(xml, "\"");
    }
}
