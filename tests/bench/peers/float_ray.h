// A ray in the precision that the peers work in.
#ifndef BENCH_PEERS_FLOAT_RAY_H
#define BENCH_PEERS_FLOAT_RAY_H

struct FloatRay {
    float origin[3];
    float direction[3];
    float end;
};

#endif
