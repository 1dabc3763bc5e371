/* A tiny font, so that the example needs no files. */
#include "screen.h"

#include <ctype.h>
#include <string.h>

static const char alphabet[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.-:";

/* Each octal digit is a row of three dots, from the top. */
static const unsigned short glyphs[] = {
    075557, 026227, 061247, 061216, 055711, 074616, 034757, 071222, 075757, 075716,
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
    055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222,
    055557, 055552, 055775, 055255, 055222, 071247, 000002, 000700, 002020};

void draw_text(SDL_Renderer *renderer, float x, float y, float dot, const char *text) {
    for (int place = 0; text[place]; place++) {
        const char *letter = strchr(alphabet, toupper((unsigned char)text[place]));
        unsigned glyph = letter ? glyphs[letter - alphabet] : 0;
        for (int i = 0; i < 15; i++) {
            int col = 4 * place + i % 3;
            int row = i / 3;
            if (glyph >> (14 - i) & 1) {
                SDL_RenderFillRectF(
                    renderer, &(SDL_FRect){x + dot * (float)col, y + dot * (float)row, dot, dot});
            }
        }
    }
}
