/* The part of jlsift that only one thread can do for an input: reading and decompressing it, with
 * jlsift's own code. usage: read_floor INPUT */
#include "io/input.h"

int main(int argc, char **argv) {
    static char block[256 << 10];
    if (argc != 2)
        return 2;
    Input *input = input_open(argv[1], NULL);
    while (input_read(input, block, sizeof block))
        continue;
    return input_status(input) != INPUT_OK;
}
