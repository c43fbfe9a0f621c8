--[[
  Gives how many more jobs a tenant has than are counted in its stored bytes.
  Keys: the bytes of its jobs, and its indexes.
  Arguments: those keys.
]]
local count = -redis.call('HLEN', ARGV[1])
for index = 2, #ARGV do count = count + redis.call('ZCARD', ARGV[index]) end
return count
