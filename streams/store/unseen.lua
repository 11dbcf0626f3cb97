-- The positions, from 0, of the posts that have not been counted.
local unseen = {}
for i = 1, #plan, 2 do
  if redis.call('SISMEMBER', prefix .. plan[i], plan[i + 1]) == 0 then unseen[#unseen + 1] = (i - 1) / 2 end
end
return unseen
