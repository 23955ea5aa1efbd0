/* The square root of 2 modulo 2^127 - 1, which is 2^64.
 *
 *   cc square_root.c $(pkg-config --cflags --libs isoforge) */
#include <isoforge/field.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(isoforge_status status) {
    if (status == ISOFORGE_OK) return;
    fprintf(stderr, "%s\n", isoforge_status_message(status));
    exit(EXIT_FAILURE);
}

int main(void) {
    uint8_t bytes[16]; /* little-endian */
    memset(bytes, 0xff, sizeof bytes);
    bytes[15] = 0x7f;

    isoforge_field* field;
    check(isoforge_field_create(&field, bytes, sizeof bytes, NULL));
    isoforge_element* x = malloc(isoforge_element_size(field));
    check(x ? ISOFORGE_OK : ISOFORGE_OUT_OF_MEMORY);

    isoforge_set_small(field, x, 2);
    if (isoforge_sqrt(field, x, x)) {
        check(isoforge_encode(field, bytes, sizeof bytes, x));
        for (size_t i = sizeof bytes; i-- > 0;) printf("%02x", bytes[i]);
        printf("\n");
    }

    free(x);
    isoforge_field_destroy(field);
    return EXIT_SUCCESS;
}
