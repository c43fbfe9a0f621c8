--[[
  Erases deliveries that have ended, and marks pending ones to be erased as they end.
  Keys and arguments: the deliveries' records.
]]
for _, record in ipairs(ARGV) do
  redis.call('DEL', record .. ':early')
  if redis.call('HGET', record, 'status') == 'pending' then
    redis.call('HSET', record, 'keepUntil', 0)
  else
    redis.call('DEL', record)
  end
end
