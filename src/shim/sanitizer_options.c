/* A program built with -fsanitize=address ends at once if any library is preloaded before ASan's,
 * lest that one replace malloc. Ours does not. ASAN_OPTIONS, and a program's own function of this
 * name, take precedence. */

// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((visibility("default"), no_sanitize_address)) const char *
__asan_default_options(void) {
    return "verify_asan_link_order=0";
}
// NOLINTEND(bugprone-reserved-identifier)
