/* Writing XML to a file or a bounded buffer, with no help from the locale and no allocation. */
#ifndef C2D_DRAW_XML_H
#define C2D_DRAW_XML_H

#include <stdint.h>
#include <stdio.h>

typedef struct c2d_xml {
    FILE *file; /* if NULL, the buffer takes as much as fits */
    char *buffer;
    size_t capacity;
    size_t length; /* of all that was written, whether it fitted or not */
} c2d_xml;

void c2d_xml_markup(c2d_xml *xml, const char *markup);

/* A user's text, escaped. Invalid UTF-8 and characters that XML forbids become U+FFFD. */
void c2d_xml_text(c2d_xml *xml, const char *text);

/* To two decimal places, without trailing zeros. Magnitudes are capped at 1e15. */
void c2d_xml_number(c2d_xml *xml, double value);

/* ` name="value"` */
void c2d_xml_attribute(c2d_xml *xml, const char *name, double value);

/* The attribute `name` for a colour 0xRRGGBBAA, and `name-opacity` unless it is opaque. */
void c2d_xml_color(c2d_xml *xml, const char *name, uint32_t color);

#endif
