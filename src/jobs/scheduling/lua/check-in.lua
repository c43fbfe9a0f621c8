--[[
  Records that a worker serves some providers. Gives those with a line that no worker has served for a while.
  Keys: transplice:lines, the providers that have one; transplice:lines:served, when each was last served.
  Arguments: that while in milliseconds, then the worker's providers.
]]
local lines, served, unserved = 'transplice:lines', 'transplice:lines:served', {}
for _, provider in ipairs({ unpack(ARGV, 2) }) do redis.call('HSET', served, provider, now()) end
for _, provider in ipairs(redis.call('SMEMBERS', lines)) do
  if now() - (redis.call('HGET', served, provider) or 0) > tonumber(ARGV[1]) then table.insert(unserved, provider) end
end
return unserved
