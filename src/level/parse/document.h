/* One file of a load: finding it, reading it and parsing it. */
#ifndef C2D_LEVEL_PARSE_DOCUMENT_H
#define C2D_LEVEL_PARSE_DOCUMENT_H

#include "level/parse/node.h"

/* While a document is open it is the loader's current file. Whether or not opening succeeds, the
 * caller closes it. */
typedef struct c2d_document {
    const c2d_node *root; /* NULL if the text is neither XML nor JSON */
    const char *text;     /* in that case the text, as UTF-8 */
    size_t size;
    c2d_bytes bytes;
    c2d_arena arena;
    const char *outer_path;
} c2d_document;

/* Opens the loader's first file: from `data`, or by its path if that is NULL. */
bool c2d_document_open_first(c2d_loader *loader, c2d_document *document, const void *data,
                             size_t size);

/* Writes, in C2D_LEVEL_MAX_PATH bytes, the path that a reference in the current file leads to. */
bool c2d_resolve_reference(c2d_loader *loader, const c2d_node *reference, char *path);

/* Opens the XML or JSON file at such a path. `what` says what it should be, for messages. */
bool c2d_document_open(c2d_loader *loader, c2d_document *document, const char *path,
                       const char *what, uint32_t line);

void c2d_document_close(c2d_loader *loader, c2d_document *document);

#endif
