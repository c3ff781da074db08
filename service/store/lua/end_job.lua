-- A job may end only if no wake-up is waiting. From then on, whoever adds work enqueues a new job.
if call('EXISTS', K.WAKE_UP .. given.queue) == 1 then
  return 0
end
call('DEL', K.JOB_ACTIVE .. given.queue)
return 1
