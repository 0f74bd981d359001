/* Added by looplift. A persistent request is often made in a file that is not translated, so MPI's profiling interface is
   used to see them all. One that another tool hides brings every array home when it starts. */
typedef struct { MPI_Request request; const void *buffer; int count, how; MPI_Datatype type; } looplift_persistent;
typedef struct { looplift_persistent *each; long count; int is_locked; } looplift_persistents;
#ifdef __cplusplus
extern "C" {
#endif
extern looplift_persistents looplift_requests;
__attribute__((weak, visibility("default"))) looplift_persistents looplift_requests;
/* Locks the list, and returns the place of a request in it, or its length. */
LOOPLIFT_HELPER long looplift_lock_request(MPI_Request request) {
  long i = 0;
  while (__sync_lock_test_and_set(&looplift_requests.is_locked, 1)) {}
  while (i < looplift_requests.count && looplift_requests.each[i].request != request) i++;
  return i;
}
LOOPLIFT_HELPER int looplift_note_request(int result, const void *buffer, int count, MPI_Datatype type, int peer, int how,
                                          const MPI_Request *request) {
  looplift_persistent p;
  long i;
  /* The program may free its datatype at once. */
  if (result != MPI_SUCCESS || PMPI_Type_dup(type, &p.type) != MPI_SUCCESS) return result;
  p.request = *request, p.buffer = buffer, p.count = peer == MPI_PROC_NULL ? 0 : count, p.how = how;
  if ((i = looplift_lock_request(*request)) == looplift_requests.count)
    looplift_requests.each = (looplift_persistent *)looplift_longer(looplift_requests.each, looplift_requests.count++, (long)sizeof p);
  looplift_requests.each[i] = p;
  __sync_lock_release(&looplift_requests.is_locked);
  return result;
}
#define LOOPLIFT_NOTES(name, pointer, how) \
  __attribute__((weak)) int MPI_##name(pointer buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, \
                                       MPI_Request *request) { \
    return looplift_note_request(PMPI_##name(buffer, count, type, peer, tag, comm, request), buffer, count, type, peer, how, request); \
  }
LOOPLIFT_NOTES(Send_init, const void *, LOOPLIFT_READ)
LOOPLIFT_NOTES(Ssend_init, const void *, LOOPLIFT_READ)
LOOPLIFT_NOTES(Bsend_init, const void *, LOOPLIFT_READ)
LOOPLIFT_NOTES(Rsend_init, const void *, LOOPLIFT_READ)
LOOPLIFT_NOTES(Recv_init, void *, LOOPLIFT_WRITE)
__attribute__((weak)) int MPI_Request_free(MPI_Request *request) {
  const long i = looplift_lock_request(request ? *request : MPI_REQUEST_NULL);
  if (i < looplift_requests.count)
    PMPI_Type_free(&looplift_requests.each[i].type), looplift_requests.each[i] = looplift_requests.each[--looplift_requests.count];
  __sync_lock_release(&looplift_requests.is_locked);
  return PMPI_Request_free(request);
}
#ifdef __cplusplus
}
#endif
/* These requests are about to start. */
LOOPLIFT_HELPER void looplift_restart(int count, const MPI_Request *requests) {
  looplift_messages *all = looplift_under_way();
  long i, j;
  for (i = 0; all && i < count; i++) {
    looplift_persistent p = {0, 0, -1, 0, 0};
    /* Code that is not translated may have waited for it. */
    for (j = all->count; j-- > 0;)
      if (all->each[j].is_persistent && all->each[j].request == requests[i]) looplift_end_message(all, j, __LONG_MAX__);
    if ((j = looplift_lock_request(requests[i])) < looplift_requests.count) p = looplift_requests.each[j];
    __sync_lock_release(&looplift_requests.is_locked);
    if (p.count < 0) looplift_borrow_all(LOOPLIFT_EVICT);
    else looplift_start(p.buffer, p.count, p.type, p.how), looplift_posted(requests[i]), all->each[all->count - 1].is_persistent = 1;
  }
}
