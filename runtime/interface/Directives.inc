/* Added by looplift. The data directives, as flags. */
enum {
  LOOPLIFT_DO_ENTER = 1, LOOPLIFT_DO_EXIT = 2, LOOPLIFT_DO_UPDATE = 3, LOOPLIFT_DO_WAIT = 4, LOOPLIFT_DO = 7,
  LOOPLIFT_TO = 8, LOOPLIFT_FROM = 16, LOOPLIFT_ALWAYS = 32
};
