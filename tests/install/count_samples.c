/* A user's program, in what C and C++ share. Prints how many samples standard input holds. */
#include <perfold.h>
#include <stdio.h>

static uint8_t memory[16 << 20], text[1 << 16];

int main(void) {
    pf_slice input = {text, fread(text, 1, sizeof text, stdin)};
    pf_profile *profile;
    pf_status status = pf_profile_create(pf_workspace_init(memory, sizeof memory), NULL, &profile);
    if (status == PF_OK) status = pf_profile_feed(profile, &input);
    if (status == PF_OK) status = pf_profile_finish(profile);
    if (status != PF_OK) {
        fprintf(stderr, "%s\n", pf_status_text(status));
        return 1;
    }
    printf("%s %u\n", PF_VERSION, (unsigned)pf_profile_ledger(profile).samples);
    return 0;
}
