/* A square root of 2 modulo the prime of SQIsign's first level.
 *
 *   cc square_root.c $(pkg-config --cflags --libs isoforge) */
#include <isoforge/number.h>
#include <stdio.h>
#include <stdlib.h>

static void check(isoforge_status status) {
    if (status == ISOFORGE_OK) return;
    fprintf(stderr, "%s\n", isoforge_status_message(status));
    exit(EXIT_FAILURE);
}

int main(void) {
    isoforge_field* field;
    check(isoforge_field_from_text(&field, "5*2^248-1", NULL));
    const size_t text_size = isoforge_element_text_size(field);
    char* text = malloc(text_size);
    isoforge_element* x = malloc(isoforge_element_size(field));
    check(text && x ? ISOFORGE_OK : ISOFORGE_OUT_OF_MEMORY);

    check(isoforge_element_from_text(field, x, "2"));
    if (isoforge_sqrt(field, x, x)) {
        check(isoforge_element_to_text(field, text, text_size, x));
        puts(text);
    }

    free(x);
    free(text);
    isoforge_field_destroy(field);
    return EXIT_SUCCESS;
}
