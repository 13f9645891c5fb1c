/* Usage: stopwatch PROGRAM [ARGUMENT...] 3>FIGURES
 * Writes the program's wall time in seconds and its peak resident memory in KiB to descriptor 3.
 * GNU time counts only hundredths of a second, and starting a process from Node takes as long as
 * folding a small profile. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    FIGURES_DESCRIPTOR = 3
};

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    double start = now_seconds();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[1], argv + 1);
        perror(argv[1]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("stopwatch");
        return 1;
    }
    dprintf(FIGURES_DESCRIPTOR, "%.6f %ld\n", now_seconds() - start, usage.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
