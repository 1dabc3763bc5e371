/** @file
 * Exact 2D collision detection. This header gathers the whole core library.
 */
#ifndef C2D_COLLIDE2D_H
#define C2D_COLLIDE2D_H

#include <collide2d/base.h>
#include <collide2d/batch.h>
#include <collide2d/bitmap.h>
#include <collide2d/crowd.h>
#include <collide2d/draw.h>
#include <collide2d/mover.h>
#include <collide2d/plain.h>
#include <collide2d/query.h>
#include <collide2d/save.h>
#include <collide2d/scene.h>
#include <collide2d/shape.h>
#include <collide2d/tilemap.h>
#include <collide2d/world.h>

#endif
