/* One core's peak rates, for docs/performance.md: multiply-adds that wait for nothing. Needs AVX-512 VNNI. */
#include <stdio.h>
#include <time.h>

#define ROUNDS 20000000L
#define CHAINS 20
#define REPEAT(instruction) \
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19\n" instruction " %zmm30, %zmm31, %zmm\\n\n.endr")

int main(void) {
    for (int bytes = 0; bytes < 2; bytes++) {
        clock_t start = clock();
        for (long round = 0; round < ROUNDS; round++) {
            if (bytes) REPEAT("vpdpbusd"); else REPEAT("vfmadd231ps");
        }
        double operations = 2.0 * (bytes ? 64 : 16) * CHAINS * ROUNDS, seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        printf("%s: %.0f thousand million operations a second\n", bytes ? "bytes" : "f32", operations / seconds / 1e9);
    }
}
