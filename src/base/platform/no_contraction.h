/* For MSVC, which includes this ahead of every file (/FI).
 *
 * Before Visual Studio 2022, /fp:precise fuses a multiplication and an addition into an FMA, which
 * rounds differently. No option turns that alone off. */
#ifndef ASHLARI_BASE_PLATFORM_NO_CONTRACTION_H
#define ASHLARI_BASE_PLATFORM_NO_CONTRACTION_H

#pragma fp_contract(off)

#endif
