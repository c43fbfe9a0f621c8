--[[
  Notes a change of corrections that a tenant's catalogs have yet to follow.
  Keys: the due-set of all notes, and the ids of the tenant's.
  Arguments: those two, the note as JSON, its id.
]]
local notes, ids, note, id = unpack(ARGV)
redis.call('ZADD', notes, 0, note)
redis.call('SADD', ids, id)
