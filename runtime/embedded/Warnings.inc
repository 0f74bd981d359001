/* Added by looplift: what a program that was built for a GPU says, once, if it cannot use one. */
#ifdef __cplusplus
extern "C" {
#endif
extern int looplift_warnings;
__attribute__((weak, visibility("default"))) int looplift_warnings;
#ifdef __cplusplus
}
#endif
/* This is dprintf(), under a name that no program has taken. */
extern int looplift_print(int descriptor, int checks, const char *format, ...) __asm__("__dprintf_chk");
__attribute__((unused)) static int looplift_is_first_warning(int kind) {
  return !(__atomic_fetch_or(&looplift_warnings, kind, __ATOMIC_RELAXED) & kind);
}
__attribute__((unused)) static void looplift_warn_of_host(void) {
  if (looplift_is_first_warning(1))
    looplift_print(2, 0, "looplift: warning: this program was built for a GPU, but none can be used, so its "
                         "kernels run on the host; 'looplift doctor' looks for the cause\n");
}
