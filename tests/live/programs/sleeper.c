/* Sleeps for 200 ms, and prints how many nanoseconds that really took. */
#include <stdio.h>
#include <time.h>

static long long now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(void) {
    long long start_ns = now_ns();
    clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = 200000000}, NULL);
    printf("%lld\n", now_ns() - start_ns);
    return 0;
}
