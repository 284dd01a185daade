#include "sandbox/engine/shaders.h"

const char BUFFERS_GLSL[] = {
#include "buffers.glsl.inc"
};
const char TEXTURES_GLSL[] = {
#include "textures.h.inc"
};
const char PRELUDE_GLSL[] = {
#include "prelude.glsl.inc"
};
const char BLOCK_VERT[] = {
#include "block.vert.inc"
};
const char BLOCK_FRAG[] = {
#include "block.frag.inc"
};
const char PROP_VERT[] = {
#include "prop.vert.inc"
};
const char PROP_FRAG[] = {
#include "prop.frag.inc"
};
const char SKY_VERT[] = {
#include "sky.vert.inc"
};
const char SKY_FRAG[] = {
#include "sky.frag.inc"
};
