/* The texture ids of materials. shaders/block.frag paints them, so that there are no files to load.
 * This file is both C and GLSL. */
#ifndef SANDBOX_ENGINE_TEXTURES_H
#define SANDBOX_ENGINE_TEXTURES_H

#define TEXTURE_PLAIN 0U
#define TEXTURE_GRAIN 1U
#define TEXTURE_TURF 2U /* Soil under a fringe of the material's colour. */
#define TEXTURE_BOARDS 3U
#define TEXTURE_BRICKS 4U
#define TEXTURE_BARK 5U
#define TEXTURE_FOLIAGE 6U
#define TEXTURE_PANE 7U
#define TEXTURE_RIPPLES 8U
#define TEXTURE_FLOWER 9U /* This and the next are cut out. */
#define TEXTURE_BLADES 10U
#define TEXTURE_LAMP 11U   /* It glows. */
#define TEXTURE_GROUND 12U /* Of smooth terrain: a blend of the materials nearby. */

/* Add this to an id, and the biome tints it. */
#define TEXTURE_TINTED 16U

#endif
