/* The ./app of the manual's examples: it computes and sleeps for a moment. */
#include <time.h>
#include <unistd.h>

static volatile unsigned long steps;

static void compute(clock_t until) {
    while (clock() < until)
        for (int i = 0; i < 100000; i++) steps++;
}

int main(void) {
    for (int round = 1; round <= 10; round++) {
        compute(round * CLOCKS_PER_SEC / 100);
        usleep(1000);
    }
    return 0;
}
