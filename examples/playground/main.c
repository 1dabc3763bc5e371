/* The playground's window, keyboard and command line. */
#define SDL_MAIN_HANDLED
#include "screen.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 1152, HEIGHT = 648, FRAMES_PER_SECOND = 60, MOST_FRAMES_BEHIND = 6 };

static const char usage[] =
    "usage: playground [--replay SCRIPT] [--screenshot FILE.bmp] [LEVEL]\n"
    "Plays a Tiled, LDtk or CSV level. With either option it opens no window: it\n"
    "plays the script, saves a picture of the last frame, and exits.\n";

static unsigned read_buttons(void) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return (keys[SDL_SCANCODE_LEFT] || keys[SDL_SCANCODE_A] ? LEFT : 0U) |
           (keys[SDL_SCANCODE_RIGHT] || keys[SDL_SCANCODE_D] ? RIGHT : 0U) |
           (keys[SDL_SCANCODE_SPACE] || keys[SDL_SCANCODE_UP] || keys[SDL_SCANCODE_W] ? JUMP : 0U) |
           (keys[SDL_SCANCODE_DOWN] || keys[SDL_SCANCODE_S] ? DOWN : 0U) |
           (keys[SDL_SCANCODE_LSHIFT] || keys[SDL_SCANCODE_RSHIFT] ? ROUND : 0U);
}

/* Returns false when it is time to quit. */
static bool handle_events(game *g, bool *overlay) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) {
            return false;
        }
        *overlay ^= key == SDLK_TAB;
        if (key == SDLK_r) {
            c2d_world_teleport(g->world, g->player, &g->spawn);
        }
    }
    return true;
}

/* The game steps at a fixed rate, whatever the display's. */
static void run_window(game *g, SDL_Renderer *renderer) {
    bool overlay = true;
    Uint64 period = SDL_GetPerformanceFrequency() / FRAMES_PER_SECOND;
    Uint64 due = SDL_GetPerformanceCounter();
    while (handle_events(g, &overlay)) {
        Uint64 now = SDL_GetPerformanceCounter();
        if (now < due) {
            SDL_Delay(1);
            continue;
        }
        if (now - due > MOST_FRAMES_BEHIND * period) {
            due = now - MOST_FRAMES_BEHIND * period;
        }
        for (; due <= now; due += period) {
            game_step(g, read_buttons());
        }
        draw_game(renderer, g, overlay);
        SDL_RenderPresent(renderer);
    }
}

static bool sdl_succeeded(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "playground: %s\n", SDL_GetError());
    }
    return succeeded;
}

static bool play(game *g) {
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetMainReady();
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    bool opened = sdl_succeeded(
        SDL_Init(SDL_INIT_VIDEO) == 0 &&
        SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE, &window, &renderer) == 0);
    if (opened) {
        SDL_SetWindowTitle(window, "collide2d playground");
        run_window(g, renderer);
        SDL_DestroyRenderer(renderer);
        SDL_DestroyWindow(window);
    }
    SDL_Quit();
    return opened;
}

static bool save_screenshot(const game *g, const char *path) {
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = surface ? SDL_CreateSoftwareRenderer(surface) : NULL;
    if (renderer) {
        draw_game(renderer, g, true);
        SDL_RenderPresent(renderer);
        SDL_DestroyRenderer(renderer);
    }
    bool saved = sdl_succeeded(renderer && SDL_SaveBMP(surface, path) == 0);
    SDL_FreeSurface(surface);
    return saved;
}

int main(int argc, char **argv) {
    const char *level = NULL;
    const char *script = NULL;
    const char *picture = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--replay") == 0 && i + 1 < argc) {
            script = argv[++i];
        } else if (strcmp(argv[i], "--screenshot") == 0 && i + 1 < argc) {
            picture = argv[++i];
        } else if (argv[i][0] != '-' && !level) {
            level = argv[i];
        } else {
            bool asked = strcmp(argv[i], "--help") == 0;
            fputs(usage, asked ? stdout : stderr);
            return asked ? 0 : 2;
        }
    }
    static game g;
    bool fine = game_open(&g, level ? level : DEFAULT_LEVEL);
    if (fine && (script || picture)) {
        fine = (!script || game_replay(&g, script)) && (!picture || save_screenshot(&g, picture));
    } else if (fine) {
        fine = play(&g);
    }
    game_close(&g);
    return fine ? 0 : 1;
}
