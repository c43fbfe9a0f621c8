--[[
  Frees an idempotency key, unless another job has taken it over.
  Keys: the idempotency key.
  Arguments: that key, the job's id.
]]
if redis.call('HGET', ARGV[1], 'job') == ARGV[2] then redis.call('DEL', ARGV[1]) end
