/* The texts of ashlar/buffers.glsl, of textures.h and of the files in shaders/. */
#ifndef SANDBOX_ENGINE_SHADERS_H
#define SANDBOX_ENGINE_SHADERS_H

extern const char BUFFERS_GLSL[], TEXTURES_GLSL[], PRELUDE_GLSL[];
extern const char BLOCK_VERT[], BLOCK_FRAG[], PROP_VERT[], PROP_FRAG[], SKY_VERT[], SKY_FRAG[];

#endif
