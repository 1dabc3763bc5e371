/* Draws the game from its collision shapes alone. */
#ifndef PLAYGROUND_SCREEN_H
#define PLAYGROUND_SCREEN_H

#include "game.h"

#include <SDL.h>

/* The overlay adds outlines, the latest move's normals and velocity, and its state. */
void draw_game(SDL_Renderer *renderer, const game *g, bool overlay);

/* Letters, digits and ".-:", 4 dots apart and 5 high, from the top left in pixels. */
void draw_text(SDL_Renderer *renderer, float x, float y, float dot, const char *text);

#endif
