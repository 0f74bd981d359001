/* An inspection notes the least and the greatest subscript that a loop is going to use. */
__attribute__((unused)) static void looplift_see(long *seen, long subscript) {
  seen[0] = subscript < seen[0] ? subscript : seen[0];
  seen[1] = subscript > seen[1] ? subscript : seen[1];
}
