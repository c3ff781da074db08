-- A job may end only if nobody has rung for it. From then on, whoever rings enqueues a new one.
if call('EXISTS', K.BELL .. given.queue) == 1 then
  return 0
end
call('DEL', K.AWAKE .. given.queue)
return 1
